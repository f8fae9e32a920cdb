"""Fitnesses that cross-validate a classifier; each can also be a final model."""

from metaframe.components import Component, hookimpl
from metaframe_classifiers.any_classifier import AnyClassifier
from metaframe_classifiers.simple import Cart, Knn, Lda, Logistic, NaiveBayes
from metaframe_classifiers.svm import Svm


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Svm, Knn, NaiveBayes, Lda, Logistic, Cart, AnyClassifier]
