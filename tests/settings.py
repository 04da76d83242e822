import atexit
import os
import shutil
import tempfile

os.environ["EMS_DATA_DIR"] = tempfile.mkdtemp(prefix="ems-test-")
atexit.register(shutil.rmtree, os.environ["EMS_DATA_DIR"], ignore_errors=True)

from ems.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
