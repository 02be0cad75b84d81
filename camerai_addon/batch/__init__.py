"""Many bakes from one file of jobs, each in a process of its own."""

SCRATCH_VARIABLE = "CAMERAI_JOB_SCRATCH"  # names the folder that a batch has made for one of its processes
