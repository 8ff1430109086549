def test_new_rows_may_be_one_and_constant(read):
    assert read("name,a,b\nP,1,2\n", min_samples=1)[0].values.tolist() == [[1, 2]]
    assert read("name,a,b\nP,,2\n", min_samples=1)[0].variables == ["a", "b"]
    assert read("1.5,2,3\n", min_samples=1)[0].values.tolist() == [[1.5, 2, 3]]
