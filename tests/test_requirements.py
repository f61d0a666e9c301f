from configparser import ConfigParser
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def test_users_get_no_untested_major_version_of_what_runs_the_model():
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    allowed = {
        r.name: r.specifier for r in map(Requirement, setup["options"]["install_requires"].split())
    }
    lines = (ROOT / "requirements/runtime.txt").read_text("utf-8").splitlines()
    tested = dict(line.split(";")[0].split("==") for line in lines if "==" in line)
    for name in ("h5py", "numpy", "onnxruntime", "spacy", "tokenizers"):
        assert tested[name] in allowed[name]
        assert str(int(tested[name].split(".")[0]) + 1) not in allowed[name]
