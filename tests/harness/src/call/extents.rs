//! Gives a case the buffers that the catalog states for a function.
//!
//! The buffers lie between guard bytes, and NVIDIA's NPP gets them too. So a wrong type, direction
//! or extent in a row fails that function's tests.

use super::{Buffer, Case, Piece};
use rnpp_catalog::{Direction, Element, Param, Role, Signature, Space, Type};

impl Case {
    /// Adds the source's `size`, a buffer for each device pointer, and the steps. The other
    /// arguments that extents depend on, such as a template's size, must be there already.
    ///
    /// `fill` completes each buffer but scratch: it gives an input its pixels, and any buffer its
    /// placement. It also gets the buffer's index, which for a per-channel pointer is the channel.
    /// Such a buffer is named after its parameter and its channel, as `pHist0` is. Lists of
    /// descriptors and of regions are left to the caller.
    pub fn with_buffers(
        mut self,
        signature: &Signature,
        size: [usize; 2],
        mut fill: impl FnMut(&Param, usize, Buffer) -> Buffer,
    ) -> Case {
        let of_queries = signature.queries.iter().flat_map(|query| &query.params);
        for &Param { name, role, .. } in signature.params.iter().chain(of_queries) {
            let of = |role| signature.param(role).expect("the query describes this parameter");
            self = match role {
                Role::Roi => self.with_size(name, size[0], size[1]),
                Role::Length => self.with_int(name, size[0] as i64),
                Role::ChannelCount => self.with_int(name, of(Role::Source).channels as i64),
                Role::ScoreBytes => {
                    self.with_int(name, stored(of(Role::Destination)).0.bytes() as _)
                }
                _ => self,
            };
        }
        let pointers = signature.params.iter().filter(|param| param.is_pointer());
        let mut queries = signature.queries.iter().cloned();
        for (index, param @ &Param { name, .. }) in pointers.enumerate() {
            self = match (param.role, param.space) {
                (Role::ImageList | Role::ScratchList | Role::RegionList, _) | (_, Space::Host) => {
                    self
                }
                (Role::Scratch, _) => {
                    self.with_buffer(name, Buffer::scratch(queries.next().expect("it has a query")))
                }
                (Role::Counts | Role::Levels, _) => {
                    let mut addresses = Vec::new();
                    for channel in 0..param.channels {
                        let one = Param { channels: 1, ..*param };
                        let buffer =
                            fill(param, channel, self.blank(signature, &one, size, channel));
                        self = self.with_buffer(&format!("{name}{channel}"), buffer);
                        addresses.push(Piece::address(&format!("{name}{channel}")));
                    }
                    self.with_each(name, addresses)
                }
                _ => {
                    let buffer = fill(param, index, self.blank(signature, param, size, 0));
                    self.with_buffer(name, buffer)
                }
            };
        }
        let with_step = |case: Case, (image, step): (&Param, &Param)| {
            case.with(step.name, Piece::Step(image.name.into()))
        };
        signature.images().fold(self, with_step)
    }

    /// A per-channel argument: a value for one channel, and a host array for several.
    pub fn with_each(self, name: &str, mut pieces: Vec<Piece>) -> Case {
        match pieces.len() {
            1 => self.with(name, pieces.remove(0)),
            _ => self.with_host_array(name, pieces),
        }
    }

    /// The buffer of `param`, with no pixels yet.
    fn blank(&self, of: &Signature, param: &Param, size: [usize; 2], channel: usize) -> Buffer {
        let name = |role| of.param(role).expect("an extent depends on this parameter").name;
        let int = |role, index: usize| match role {
            Role::Roi | Role::Length => size[index] as i64,
            _ => self.ints(name(role))[index].into(),
        };
        let [width, height] = param.extent.sides(channel, int).map(|side| side as usize);
        let (element, values) = stored(param);
        // Only the pixels of an image need to be aligned as a whole.
        let is_image = of.images().any(|(image, _)| image == param);
        let (channels, width) = if is_image { (values, width) } else { (1, width * values) };
        let blank = Buffer::source(element, channels, [width, height], Vec::new());
        Buffer { written: param.direction != Direction::In, ..blank }
    }
}

/// The type of the values in one pixel of `param`, and how many there are.
fn stored(param: &Param) -> (Type, usize) {
    match param.element {
        Element::Number(element) => (element, param.channels),
        // A count, a mean and a standard deviation.
        Element::NppiProfileData => (Type::F32, 3),
        // The count and the two points each take the place of a double.
        Element::RnppiStatistics => (Type::F64, 8 * param.channels),
        // The place takes the bits of two floats.
        Element::RnppiMatch => (Type::F32, 5),
        other => panic!("no buffer holds {other}"),
    }
}
