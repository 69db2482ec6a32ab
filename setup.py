"""Builds the extension. It is optional unless FLIPFAST_REQUIRE_NATIVE=1, or a rebuild fails."""

import os
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError


def kernel_files(pattern: str) -> list[str]:
    return sorted(glob(f"flipfast/kernels/**/{pattern}", recursive=True))


class BuildExtension(build_ext):
    """Never lets a failed build leave an older extension in use."""

    def build_extension(self, extension: Extension) -> None:
        # Debug information slows the build and makes the extension six times as large, so it has to be asked for.
        debug = [] if " -g" in " " + os.environ.get("CFLAGS", "") else ["-g0"]
        extension.extra_compile_args = ["/O2"] if self.compiler.compiler_type == "msvc" else ["-O3", *debug]
        try:
            super().build_extension(extension)
        except Exception as error:  # Cython has errors of its own.
            places = Path(self.get_ext_fullpath(extension.name)), Path(self.get_ext_filename(extension.name))
            older = [path for path in places if path.exists()]
            if older and self._compiler_works():  # Then an edit has broken the code.
                extension.optional = False
            if extension.optional:  # The install goes on, and must fall back to pure Python.
                for path in older:
                    path.unlink()
            raise CompileError(error) from error

    def _compiler_works(self) -> bool:
        source = Path(self.build_temp, "probe.c")
        self.mkpath(self.build_temp)
        source.write_text("#include <Python.h>\n")
        try:
            return bool(self.compiler.compile([str(source)], output_dir=self.build_temp))
        except CompileError:
            return False


setup(
    cmdclass={"build_ext": BuildExtension},
    ext_modules=[
        # Not through cythonize(), which drops `optional`; the directives are in the file's header.
        Extension(
            "flipfast.kernels.native",
            ["flipfast/kernels/native.pyx"],
            depends=kernel_files("*.h") + kernel_files("*.pxi"),
            include_dirs=["flipfast/kernels"],
            optional=os.environ.get("FLIPFAST_REQUIRE_NATIVE") != "1",
        )
    ],
)
