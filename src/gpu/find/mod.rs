impl super::Launch for crate::job::find::Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &(), _: &super::Stream) -> crate::error::Result<()> {
        unreachable!("there are no rows")
    }
}
