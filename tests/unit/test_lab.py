import zipfile

from tools.commands import lab


def test_lab_never_overwrites_a_readers_notebook(tmp_path):
    def hand_out(**notebooks):
        with zipfile.ZipFile(tmp_path / "notebooks.zip", "w") as archive:
            for name, text in notebooks.items():
                archive.writestr(f"lectures/{name}.ipynb", text)
        return lab.hand_out(tmp_path / "notebooks.zip", tmp_path / "mine")

    assert hand_out(ridge="first", svd="first") == []
    (tmp_path / "mine/lectures/ridge.ipynb").write_bytes(b"my work")
    assert hand_out(ridge="second", svd="first", lasso="new") == ["lectures/ridge.ipynb"]
    assert (tmp_path / "mine/lectures/ridge.ipynb").read_bytes() == b"my work"
    assert (tmp_path / "mine/lectures/lasso.ipynb").read_bytes() == b"new"
