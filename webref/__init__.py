"""A cross-linked reference to LLVM's TableGen sources, their records and the generated tables."""

import sys

from webref.released import OldPaths

sys.meta_path.insert(0, OldPaths())
