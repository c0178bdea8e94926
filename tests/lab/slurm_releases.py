"""The releases of Slurm that tests/lab/install.sh provides."""

import shutil
import subprocess

from tests.support import LAB_BIN, program, unavailable

USER_COMMANDS = "sacct sacctmgr salloc sbatch scancel scontrol sinfo squeue sreport srun"


class Release:
    """The one that is installed, which on Debian 12 is 22.05."""

    cgroup_plugin = "cgroup/v1"
    settings = ""
    compiler_options = ()

    def __init__(self, lab):
        self.lab = lab

    def program(self, name):
        return program(name)


class Newer(Release):
    """Debian 13's 24.11, which runs from its unpacked packages on their own C library."""

    cgroup_plugin = "disabled"
    compiler_options = ("-DRELEASE=0x180b05",)  # Slurm loads only plugins that name its release

    def __init__(self, lab):
        super().__init__(lab)
        unpacked, root = LAB_BIN.parent / "slurm-24.11", lab.directory / "slurm-24.11"
        if not unpacked.exists():
            unavailable("Slurm 24.11 is not unpacked: run `make lab`")
        # The lab's unprivileged users may have no way into the checkout.
        if subprocess.run(["cp", "-al", unpacked, root], capture_output=True).returncode:
            shutil.rmtree(root, ignore_errors=True)
            shutil.copytree(unpacked, root, symlinks=True)
        (plugins,) = root.glob("usr/lib/*/slurm-wlm")
        (loader,) = plugins.parent.glob("ld-linux*")
        self.settings = f"PluginDir={plugins}"
        # slurmstepd runs itself again to start prologs, so a wrapper around the loader would not do.
        paths = {name: f"bin/{name}" for name in USER_COMMANDS.split()} | {"slurmdbd": "sbin/slurmdbd"}
        paths |= {name: f"sbin/{name}-wlm" for name in ("slurmctld", "slurmd", "slurmstepd")}
        (lab.directory / "newer").mkdir()
        for name, path in paths.items():
            copy = shutil.copy(root / "usr" / path, self.program(name))
            libraries = ["--force-rpath", "--set-rpath", f"{plugins}:{plugins.parent}"]
            subprocess.run([program("patchelf"), "--set-interpreter", loader, *libraries, copy], check=True)

    def program(self, name):
        return self.lab.directory / "newer" / name
