import pytest


@pytest.fixture(scope="session")
def manuals(fixtures):
    return fixtures / "manuals"


@pytest.fixture(scope="session")
def described(build, fixtures, manuals):
    """Toy units under the real ones' names, with toy manuals."""
    units = ("AMDGPU=manuals/tree/Gpu.td", "RISCV=manuals/tree/Cpu.td", "OpenCL=opencl/Kernel.td")
    paths = (manuals / "amd", manuals / "udb", manuals / "OpenCL_C.txt")
    options = [*(f"--td={unit}" for unit in units), *(f"--manual={path}" for path in paths)]
    return build(fixtures, *options)
