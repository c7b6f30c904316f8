from wolfdesk.library.villages import own_folder


def test_a_users_village_with_a_shipped_name_is_offered_beside_the_shipped_one(open_desk):
    own_folder().mkdir(parents=True)
    (path := own_folder() / "standard.toml").write_text("[roles]\nwerewolf = 1\nvillager = 3\n")
    form = open_desk().window.play.form
    assert (form.village.currentText(), form.preview.header.village.size) == ("Standard", 9)
    form.village.choose(str(path))
    assert (form.village.own_file, form.preview.header.village.size) == (path, 4)
