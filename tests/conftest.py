import os

from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # a thread that spins while it waits starves the other worker
os.environ.pop("OCIO", None)  # Blender sets it for the workers that pytest starts, and announces it where it is set
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# These need a built zip and the real program, and are run by naming their folder.
collect_ignore = ["installed"]
