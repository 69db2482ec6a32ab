"""Builds the extension. It is optional unless FLIPFAST_REQUIRE_NATIVE=1, or a rebuild fails."""

import os
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

BUILD_ERRORS = BaseError, CCompilerError


def kernel_files(pattern: str) -> list[str]:
    return sorted(glob(f"flipfast/kernels/**/{pattern}", recursive=True))


class BuildExtension(build_ext):
    """Never lets a failed build leave an older extension in use."""

    def build_extension(self, extension: Extension) -> None:
        extension.extra_compile_args = ["/O2" if self.compiler.compiler_type == "msvc" else "-O3"]
        try:
            super().build_extension(extension)
        except BUILD_ERRORS:
            older = self._older_builds(extension)
            if older and self._compiler_works():  # Then an edit has broken the code.
                extension.optional = False
            elif extension.optional:
                for path in older:
                    path.unlink()
            raise

    def _older_builds(self, extension: Extension) -> list[Path]:
        paths = [Path(self.get_ext_fullpath(extension.name))]
        if self.editable_mode:
            paths.append(Path(self.get_ext_filename(extension.name)))
        return [path for path in paths if path.exists()]

    def _compiler_works(self) -> bool:
        with TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(source)], output_dir=folder)
            except BUILD_ERRORS:
                return False
        return True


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
