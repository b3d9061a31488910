from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Config(_message.Message):
    __slots__ = ("task", "options", "trained")
    TASK_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    TRAINED_FIELD_NUMBER: _ClassVar[int]
    task: str
    options: str
    trained: bool
    def __init__(self, task: _Optional[str] = ..., options: _Optional[str] = ..., trained: bool = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ("name", "version", "options", "prepares", "trains", "schedule_kind", "schedule_values", "grid", "files", "independent", "training_options", "scoring_options", "ignores_seed", "validation_share")
    class ScheduleValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class GridEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Values
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Values, _Mapping]] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PREPARES_FIELD_NUMBER: _ClassVar[int]
    TRAINS_FIELD_NUMBER: _ClassVar[int]
    SCHEDULE_KIND_FIELD_NUMBER: _ClassVar[int]
    SCHEDULE_VALUES_FIELD_NUMBER: _ClassVar[int]
    GRID_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    INDEPENDENT_FIELD_NUMBER: _ClassVar[int]
    TRAINING_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SCORING_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    IGNORES_SEED_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_SHARE_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    options: str
    prepares: bool
    trains: bool
    schedule_kind: str
    schedule_values: _containers.ScalarMap[str, float]
    grid: _containers.MessageMap[str, Values]
    files: _containers.RepeatedScalarFieldContainer[str]
    independent: bool
    training_options: _containers.RepeatedScalarFieldContainer[str]
    scoring_options: _containers.RepeatedScalarFieldContainer[str]
    ignores_seed: bool
    validation_share: float
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., options: _Optional[str] = ..., prepares: bool = ..., trains: bool = ..., schedule_kind: _Optional[str] = ..., schedule_values: _Optional[_Mapping[str, float]] = ..., grid: _Optional[_Mapping[str, Values]] = ..., files: _Optional[_Iterable[str]] = ..., independent: bool = ..., training_options: _Optional[_Iterable[str]] = ..., scoring_options: _Optional[_Iterable[str]] = ..., ignores_seed: bool = ..., validation_share: _Optional[float] = ...) -> None: ...

class Values(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...

class Setup(_message.Message):
    __slots__ = ("config", "seed", "classes", "model_dir", "scratch_dir", "cache_dir", "threads")
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    MODEL_DIR_FIELD_NUMBER: _ClassVar[int]
    SCRATCH_DIR_FIELD_NUMBER: _ClassVar[int]
    CACHE_DIR_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    config: Config
    seed: int
    classes: _containers.RepeatedScalarFieldContainer[str]
    model_dir: str
    scratch_dir: str
    cache_dir: str
    threads: int
    def __init__(self, config: _Optional[_Union[Config, _Mapping]] = ..., seed: _Optional[int] = ..., classes: _Optional[_Iterable[str]] = ..., model_dir: _Optional[str] = ..., scratch_dir: _Optional[str] = ..., cache_dir: _Optional[str] = ..., threads: _Optional[int] = ...) -> None: ...

class Loaded(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Training(_message.Message):
    __slots__ = ("setup", "labels", "posts", "validation")
    SETUP_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    POSTS_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    setup: Setup
    labels: _containers.RepeatedScalarFieldContainer[int]
    posts: Posts
    validation: int
    def __init__(self, setup: _Optional[_Union[Setup, _Mapping]] = ..., labels: _Optional[_Iterable[int]] = ..., posts: _Optional[_Union[Posts, _Mapping]] = ..., validation: _Optional[int] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("done", "total", "note", "cached")
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    done: int
    total: int
    note: str
    cached: bool
    def __init__(self, done: _Optional[int] = ..., total: _Optional[int] = ..., note: _Optional[str] = ..., cached: bool = ...) -> None: ...

class Round(_message.Message):
    __slots__ = ("number", "catch_up", "posts")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CATCH_UP_FIELD_NUMBER: _ClassVar[int]
    POSTS_FIELD_NUMBER: _ClassVar[int]
    number: int
    catch_up: bool
    posts: Posts
    def __init__(self, number: _Optional[int] = ..., catch_up: bool = ..., posts: _Optional[_Union[Posts, _Mapping]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("scores", "alerts", "cached")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    ALERTS_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedScalarFieldContainer[float]
    alerts: _containers.RepeatedScalarFieldContainer[bool]
    cached: bool
    def __init__(self, scores: _Optional[_Iterable[float]] = ..., alerts: _Optional[_Iterable[bool]] = ..., cached: bool = ...) -> None: ...

class Posts(_message.Message):
    __slots__ = ("subjects", "writings", "context_sizes", "context", "authors", "parents")
    SUBJECTS_FIELD_NUMBER: _ClassVar[int]
    WRITINGS_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_SIZES_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    AUTHORS_FIELD_NUMBER: _ClassVar[int]
    PARENTS_FIELD_NUMBER: _ClassVar[int]
    subjects: _containers.RepeatedScalarFieldContainer[int]
    writings: Writings
    context_sizes: _containers.RepeatedScalarFieldContainer[int]
    context: Writings
    authors: _containers.RepeatedScalarFieldContainer[int]
    parents: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, subjects: _Optional[_Iterable[int]] = ..., writings: _Optional[_Union[Writings, _Mapping]] = ..., context_sizes: _Optional[_Iterable[int]] = ..., context: _Optional[_Union[Writings, _Mapping]] = ..., authors: _Optional[_Iterable[int]] = ..., parents: _Optional[_Iterable[int]] = ...) -> None: ...

class Writings(_message.Message):
    __slots__ = ("text", "ends", "dates")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ENDS_FIELD_NUMBER: _ClassVar[int]
    DATES_FIELD_NUMBER: _ClassVar[int]
    text: bytes
    ends: _containers.RepeatedScalarFieldContainer[int]
    dates: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, text: _Optional[bytes] = ..., ends: _Optional[_Iterable[int]] = ..., dates: _Optional[_Iterable[int]] = ...) -> None: ...
