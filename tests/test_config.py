from movierec.config import Config, read_config
from movierec.home import CONFIG
from tests.support import MINE, ROOT


def test_the_checkouts_config_states_the_defaults():
    assert read_config(ROOT / CONFIG) == Config()


def test_a_version_1_config(tmp_path):
    path = tmp_path / "movierec.yaml"
    path.write_text("version: 1\nuser_k: 20\npaths:\nrbm:\n  learning_rate: 1e-3\n", "utf-16")
    config = read_config(path)
    assert (config.user_k, config.rbm.learning_rate, config.paths) == (20, 0.001, Config().paths)


def test_settings_take_effect(movierec):
    movierec.write("config/movierec.yaml", "top: 3\npaths: {recommendations: lists}")
    assert len(movierec.rows("recommend", "--ratings", MINE)) == 3
    assert len(list((movierec.home / "lists").iterdir())) == 1
