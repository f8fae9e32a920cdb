"""Classifiers with little to tune."""

from typing import Any, Literal

import attrs

from metaframe.components import Classifier, Problem, component, param


@component("knn")
class Knn(Classifier):
    """A vote of the nearest samples."""

    neighbours: int = param(5, "How many samples vote; fewer where there are under twice as many.", least=1)

    def tuned(self, problem: Problem) -> "Knn":
        most = max(len(problem.y) // 2, 1)
        return self if self.neighbours <= most else attrs.evolve(self, neighbours=most)

    def estimator(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(self.neighbours)


@component("naive-bayes")
class NaiveBayes(Classifier):
    """Gaussian naive Bayes."""

    def estimator(self) -> Any:
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB()


@component("lda")
class Lda(Classifier):
    """Linear discriminant analysis with a shrunken covariance."""

    shrinkage: Literal["auto"] | float = param("auto", "From 0 to 1, or Ledoit and Wolf's estimate.", least=0, most=1)

    def estimator(self) -> Any:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        return LinearDiscriminantAnalysis(solver="lsqr", shrinkage=self.shrinkage)


@component("logistic")
class Logistic(Classifier):
    """Logistic regression with a ridge penalty."""

    C: float = param(1.0, "The inverse of the penalty.", above=0)

    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression()  # scikit-learn 1.10 replaces C with alpha
        return model.set_params(alpha=1 / self.C) if hasattr(model, "alpha") else model.set_params(C=self.C)


@component("cart")
class Cart(Classifier):
    """A decision tree. It runs through scikit-learn, so it is far slower than the compiled fitnesses."""

    depth: int | None = param(None, "The most levels.", least=1)

    def estimator(self) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(max_depth=self.depth, random_state=0)
