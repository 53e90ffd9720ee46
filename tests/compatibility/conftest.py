import pytest

from .kept import all_samples


@pytest.fixture(params=all_samples(), ids=lambda folder: folder.name)
def sample(request):
    """Each folder of samples in turn."""
    return request.param
