import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_of_the_package_and_needs_no_torch(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    files = (path for path in (ROOT / "src").rglob("*") if path.is_file())
    expected = {
        path.relative_to(ROOT / "src").as_posix() for path in files if path.suffix != ".pyc"
    }
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        metadata = wheel.read(next(name for name in names if name.endswith("METADATA"))).decode()
    assert expected <= names
    core = [line for line in metadata.splitlines() if line.startswith("Requires-Dist")]
    assert [line for line in core if "torch" in line and "extra ==" not in line] == []
