"""Schemes, each described once, and the labelled splits that they make."""

from assess_core.resampling.bootstrap import Bootstrap
from assess_core.resampling.fixed import AllRows, TestFile
from assess_core.resampling.forward import ForwardInTime
from assess_core.resampling.holdout import Holdout, RepeatedHoldout, ThreeWay
from assess_core.resampling.kfold import FiveByTwo, GroupedKFold, KFold
from assess_core.resampling.leave_group_out import LeaveGroupOut
from assess_core.resampling.leave_out import LeaveOneOut, LeavePairOut
from assess_core.resampling.own_folds import OwnFolds
from assess_core.resampling.scheme import Scheme

SCHEMES: dict[str, type[Scheme]] = {
    scheme.key: scheme
    for scheme in (
        KFold,
        RepeatedHoldout,
        Holdout,
        Bootstrap,
        ThreeWay,
        FiveByTwo,
        LeaveOneOut,
        LeavePairOut,
        GroupedKFold,
        LeaveGroupOut,
        ForwardInTime,
        TestFile,
        OwnFolds,
        AllRows,
    )
}

__all__ = [
    "SCHEMES",
    "AllRows",
    "Bootstrap",
    "FiveByTwo",
    "ForwardInTime",
    "GroupedKFold",
    "Holdout",
    "KFold",
    "LeaveGroupOut",
    "LeaveOneOut",
    "LeavePairOut",
    "OwnFolds",
    "RepeatedHoldout",
    "Scheme",
    "TestFile",
    "ThreeWay",
]
