"""Builds the extension. It is optional unless FLIPFAST_REQUIRE_NATIVE=1."""

import os
import sys
from glob import glob

from setuptools import Extension, setup


def kernel_files(pattern: str) -> list[str]:
    return sorted(glob(f"flipfast/kernels/**/{pattern}", recursive=True))


setup(
    ext_modules=[
        # Not through cythonize(), which drops `optional`; the directives are in the file's header.
        Extension(
            "flipfast.kernels.native",
            ["flipfast/kernels/native.pyx"],
            depends=kernel_files("*.h") + kernel_files("*.pxi"),
            include_dirs=["flipfast/kernels"],
            extra_compile_args=["/O2"] if sys.platform == "win32" else ["-O3"],
            optional=os.environ.get("FLIPFAST_REQUIRE_NATIVE") != "1",
        )
    ]
)
