"""Builds the extension. It is optional unless FLIPFAST_REQUIRE_NATIVE=1."""

import os
import sys
from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        # Not through cythonize(), which drops `optional`; the directives are in the file's header.
        Extension(
            "flipfast.kernels.native",
            ["flipfast/kernels/native.pyx"],
            depends=sorted(glob("flipfast/kernels/*.h") + glob("flipfast/kernels/*.pxi")),
            include_dirs=["flipfast/kernels"],
            extra_compile_args=["/O2"] if sys.platform == "win32" else ["-O3"],
            optional=os.environ.get("FLIPFAST_REQUIRE_NATIVE") != "1",
        )
    ]
)
