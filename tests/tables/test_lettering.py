import pytest

from nnlib.tables.report.lettering import class_labels


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        (["yes", "no"], ["yes", "no"]),
        (["Adelie Penguin (P. adeliae)", "Gentoo penguin (P. papua)"], ["Adelie…", "Gentoo…"]),
        (["treatment group A", "treatment group B"], ["treatme…group A", "treatme…group B"]),
        (["hypercholesterolaemia", "well"], ["hyperch…olaemia", "well"]),
    ],
)
def test_long_class_names_are_shortened_and_stay_apart(classes, labels):
    assert class_labels(classes) == labels
