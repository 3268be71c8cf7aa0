pub struct Job;
