from audits.campaigns import matrix


def test_saving_the_matrix_touches_only_the_cells_posted(cast, as_user, iso14001):
    first, second = (iso14001.clauses.get(number=number).pk for number in ("4.1", "4.2"))
    client = as_user(cast.manager)
    client.post("/audits/matrix/", {f"{first}-{cast.store.pk}": "owns", f"{second}-{cast.store.pk}": "owns"})
    client.post("/audits/matrix/", {f"{first}-{cast.office.pk}": "supports", f"{second}-{cast.store.pk}": ""})
    assert matrix.matrix_of(iso14001) == {(first, cast.store.pk): "owns", (first, cast.office.pk): "supports"}
