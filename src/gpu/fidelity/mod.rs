impl super::Launch for crate::job::fidelity::Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &(), _: &super::Stream) -> crate::error::Result<()> {
        unreachable!("there are no rows")
    }
}
