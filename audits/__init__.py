import os
import sys

if sys.platform == "win32":
    # PyMuPDF and onnxruntime need MSVCP140.dll, which a clean Windows lacks. The msvc-runtime package puts it into
    # this folder, but in a virtual environment Windows does not look there by itself.
    os.add_dll_directory(sys.prefix)
