"""Builds the package's C parts with python/Makefile."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent
VERSION = re.findall(r"AC_INIT\(\[alnplug\], \[(.*?)\]", (SOURCE / "configure.ac").read_text())[0]


class BuildWithMake(build_ext):
    def run(self) -> None:
        work = Path(self.build_temp).resolve()
        work.mkdir(parents=True, exist_ok=True)
        # Make cannot take a space in a path, so it sees these folders through links.
        package = Path(self.get_ext_fullpath("alnplug._core")).resolve().parent
        package.mkdir(parents=True, exist_ok=True)
        headers = Path(sysconfig.get_path("include"))
        for name, folder in ("source", SOURCE), ("package", package), ("headers", headers):
            (work / name).unlink(missing_ok=True)
            (work / name).symlink_to(folder)
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        call = ["make", jobs, "-Isource", "-fsource/python/Makefile", f"VERSION={VERSION}"]
        subprocess.run(call, cwd=work, check=True)


setup(
    version=VERSION,
    ext_modules=[Extension("alnplug._core", [], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithMake},
    options={"bdist_wheel": {"py_limited_api": "cp39"}, "build": {"build_base": "build-python"}},
)
