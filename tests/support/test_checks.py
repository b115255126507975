from doe_np.support.errors import unknown


def test_among_few_names_a_slip_of_case_gets_that_name_and_any_other_gets_them_all():
    assert str(unknown("concept", "boots", ["Shop", "Boots"])).endswith("did you mean Boots?")
    assert str(unknown("concept", "hats", ["Shop", "Boots"])).endswith("choose from Shop, Boots")
