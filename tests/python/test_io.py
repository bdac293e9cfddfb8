import numpy as np
import pytest
import scipy.io.wavfile
from support import check, noise

from clvsip import io

pytestmark = pytest.mark.usefixtures("on_cpu")


def test_a_recording_reads_back(tmp_path):
    x = noise(np.random.default_rng(1), (2, 26), "complex64")
    path = tmp_path / "r.sigmf-meta"
    with io.SigmfWriter(path, channels=2, sample_rate=1e6, frequency=2e9) as writer:
        writer.write(x[:, :5])
        writer.write(x[:, 5:])
    recording = io.Recording(path)
    assert (recording.sample_rate, recording.frequency, recording.length) == (1e6, 2e9, 26)
    assert recording.skip(2) == 2
    check(recording.read(3), x[:, 2:5])
    check(recording.read(), x[:, 5:])
    with pytest.warns(RuntimeWarning, match="only 2 samples"):
        frames = list(io.Recording(path).frames(3, 4))
    assert len(frames) == 2
    check(frames[1], x[:, 12:24].reshape(2, 3, 4))


def test_bare_samples_need_a_format(tmp_path):
    path = tmp_path / "r.bin"
    np.int16([1, -2, 3, 4]).tofile(path)
    check(io.Recording(path, "ci16_le").read(), [[1 - 2j, 3 + 4j]], dtype=np.complex64)
    with pytest.raises(RuntimeError, match=r"r\.bin"):
        io.Recording(path)


def test_a_file_is_replaced_only_if_all_went_well(tmp_path):
    path = tmp_path / "a.wav"
    sound = noise(np.random.default_rng(2), (2, 50), "int16")
    with io.WavWriter(path, 8000) as writer:
        writer.write(sound)
        writer.commit()
    with pytest.raises(KeyError), io.WavWriter(path, 100) as writer:
        writer.write(sound[0])
        raise KeyError
    rate, stored = scipy.io.wavfile.read(path)
    assert rate == 8000
    np.testing.assert_array_equal(stored, sound.T)


def test_a_picture_reads_back(tmp_path):
    levels = np.arange(0, 240, 20).reshape(3, 4)
    io.write_png(tmp_path / "p.png", levels, 0, 255, grey=True)
    check(io.read_image(tmp_path / "p.png"), levels, dtype=np.float32)


def test_a_configuration_gives_the_frame(tmp_path):
    (tmp_path / "r.cfg").write_text(
        "channelCfg 15 1 0\nadcCfg 2 1\nprofileCfg 0 77 7 6 60 0 0 30 1 64 5000 0 0 30\n"
        "chirpCfg 0 0 0 0 0 0 0 1\nframeCfg 0 0 16 0 50 1 0\n"
    )
    config = io.read_mmwave_config(tmp_path / "r.cfg")
    assert (config.channels, config.pulses, config.samples) == (4, 16, 64)
