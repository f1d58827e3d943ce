"""Rebuild the starter weights from the starter data: python scripts/starter.py"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from movierec.home import STARTER_MODEL, Home

with tempfile.TemporaryDirectory() as home:
    subprocess.run([sys.executable, "-m", "movierec", "train", "--home", home], check=True)
    shutil.copyfile(Home(Path(home)).model, STARTER_MODEL)
