from pathlib import Path

import gnet
import pytest
from gnet import mpi

ANCHOR = Path(__file__).resolve().parents[1] / "data/otf2/eztrace/eztrace_log.otf2"


@pytest.mark.filterwarnings("ignore::gnet.ModelWarning")
def test_an_archive_is_a_recording(gnrun):
    try:
        measured = mpi.overlap(ANCHOR)
    except gnet.Error as error:
        if "need libotf2" not in str(error):
            raise
        pytest.skip("gnet was built without libotf2")
    assert (measured.messages, measured.bytes) == (3, 800880)
    assert measured.to_dict() == gnrun("overlap", ANCHOR)
    assert mpi.load(ANCHOR).run().time == gnrun("mpi", ANCHOR)["time"]
