//! Checks the arguments of an integral image, and of `nppiRectStdDev`.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks::RawImage;
use crate::error::{Error, Fault, Result};
use crate::job::Image;
use crate::job::integral::{Deviations, Integrand, Job, Target};
use crate::types::NppiRect;
use rnpp_catalog::Role;
use rnpp_catalog::integral::{Integral, RectStdDev};

impl Check for Integral {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let source = arguments.get(Role::Source).image();
        let Some(size) = source.then_size(arguments.get(Role::Roi).size())? else {
            return Ok(None);
        };
        let (source, mut targets) = (source.checked(size)?, [None; 2]);
        let integrands = Integrand::of_outputs(self.sums, self.squares);
        let outputs = arguments.all(Role::Destination).zip(arguments.all(Role::Start));
        for ((target, integrand), (output, start)) in
            targets.iter_mut().zip(integrands).zip(outputs)
        {
            integrand.check_rows(source.height)?;
            let image = output.image().checked(size.map(|side| side + 1))?;
            *target = Some(Target { image, integrand, start: start.number() });
        }
        Ok(Some(Job { source, targets }))
    }
}

impl Check for RectStdDev {
    type Job = Deviations;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Deviations>> {
        let [sums, squares] = arguments.several(Role::Source).map(|source| source.image());
        let Some(size) = sums.then_size(arguments.get(Role::Roi).size())? else { return Ok(None) };
        // SAFETY: `NppiRect` is four integers, 16 bytes in all, so any bit pattern is valid.
        let NppiRect { x, y, width, height } = unsafe { arguments.get(Role::Rect).bits.read() };
        if x < 0 || y < 0 || width < 1 || height < 1 {
            return Err(Error::new(
                Fault::Size,
                format_args!("oRect is {width}x{height} at ({x}, {y})"),
            ));
        }
        let [x, y, across, down] = [x, y, width, height].map(|value| value as usize);
        let integral = |raw: RawImage| {
            // NPP checks the step only against the ROI's width. That check comes first, so that a
            // call which NPP rejects gets the same status here.
            raw.check(size[0])?;
            let whole = raw.checked([size[0] + x + across, size[1] + y + down])?;
            if whole.step < 0 {
                return Err(Error::new(Fault::Step, format_args!("{} is negative", raw.step_name)));
            }
            let origin = whole.row(y) + x * whole.pixel_bytes;
            Ok(Image { origin, width: whole.width - x, height: whole.height - y, ..whole })
        };
        Ok(Some(Deviations {
            sums: integral(sums)?,
            squares: integral(squares)?,
            output: arguments.get(Role::Destination).image().checked(size)?,
            window: [across, down],
            scale_factor: arguments.scale_factor(),
        }))
    }
}
