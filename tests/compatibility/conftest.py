import io
import subprocess
import tarfile

import pytest

from .kept import RELEASE, SAMPLES, all_samples


@pytest.fixture(params=all_samples(), ids=lambda folder: folder.name)
def sample(request):
    """Each folder of samples in turn."""
    return request.param


@pytest.fixture(scope="session")
def released_code(tmp_path_factory):
    command = ["git", "archive", RELEASE, "client", "protocol", "server"]
    archive = subprocess.run(command, cwd=SAMPLES.parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks its history, and so commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder
