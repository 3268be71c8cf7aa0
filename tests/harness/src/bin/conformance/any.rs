//! Good calls to every function of the catalog, reductions included, for the tests that need no
//! model.

use crate::cases::{self, Data};
use crate::kinds;
use crate::subject::{Purpose, images};
use rnpp_catalog::{Domain, Reduction, Role, Signature};
use rnpp_harness::call::{Buffer, Case, Piece};
use rnpp_harness::number;

pub struct Function {
    /// As `KIND` names it.
    pub kind: &'static str,
    pub signature: Signature,
    pub cases: Box<dyn Fn(Purpose) -> Vec<Case> + Send + Sync>,
}

pub fn functions() -> Vec<Function> {
    let mut functions = Vec::new();
    for row in rnpp_catalog::reductions() {
        let signature = row.signature();
        let cases = move |purpose| {
            let sizes = images::sizes(purpose)
                .into_iter()
                .filter(|&[width, height]| (2..200_000).contains(&(width * height)));
            sizes.enumerate().map(|(turn, size)| reduction(&row, size, turn, purpose)).collect()
        };
        functions.push(Function { kind: "reductions", signature, cases: Box::new(cases) });
    }
    for kind in &kinds::ALL {
        for subject in (kind.subjects)() {
            let signature = subject.signature();
            functions.push(Function {
                kind: kind.name,
                signature,
                cases: Box::new(move |purpose| subject.cases(purpose)),
            });
        }
    }
    functions
}

fn reduction(row: &Reduction, [width, height]: [usize; 2], turn: usize, purpose: Purpose) -> Case {
    let (width, height) =
        if row.domain() == Domain::Signal { (width * height, 1) } else { (width, height) };
    let placement = images::placement(turn, purpose);
    let input =
        cases::Case { width, height, data: Data::Random, placement, seed: turn as u64 }.input(row);
    let mut planes = row.planes().into_iter().zip(input.planes);
    let (mut case, mut bounds, mut last) =
        (Case::new(format!("{width}x{height}")), [1.0, 99.0].into_iter(), "");
    for param in &row.params {
        let name = &*param.name;
        case = match param.role {
            Role::Source(_) | Role::Mask => {
                let ((element, channels), bytes) =
                    planes.next().expect("each such role has a plane");
                last = name;
                case.with_buffer(
                    name,
                    Buffer::source(element, channels, [width, height], bytes).placed(placement),
                )
            }
            Role::Step => case.with(name, Piece::Step(last.into())),
            Role::Roi => case.with_size(name, width, height),
            Role::Length => case.with_int(name, width as i64),
            Role::Channel | Role::ScaleFactor | Role::CrossingType => case.with_int(name, 1),
            Role::Output(output) => {
                case.with_buffer(name, Buffer::output(output.element, 1, [row.results(), 1]))
            }
            Role::Bound(element) => case.with_element(name, element, bounds.next().as_slice()),
            Role::Bounds(element) => {
                let ends = bounds.next().as_slice().repeat(row.results());
                case.with_host_array(name, vec![Piece::Bytes(number::encode(element, &ends))])
            }
            Role::Scratch => case.with_buffer(name, Buffer::scratch(row.query_signature())),
        };
    }
    case
}
