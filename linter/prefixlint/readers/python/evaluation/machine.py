"""One evaluation: its state, its budget, and the way into each kind of node."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from prefixlint.model.cut import Cut
from prefixlint.model.source import Place
from prefixlint.model.values import Run, Value
from prefixlint.readers.python.code.definitions import Class, Function, Symbol
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.evaluation import (
    attributes,
    budget,
    calls,
    expressions,
    scopes,
    statements,
)
from prefixlint.readers.python.evaluation.budget import OutOfStepsError
from prefixlint.readers.python.evaluation.objects import EXIT, GOING, Frame, Phase
from prefixlint.readers.python.evaluation.sizes import Size
from prefixlint.readers.python.evaluation.state import State
from prefixlint.readers.python.evaluation.unknowns import opaque
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.sites.recorder import Recorder
from prefixlint.readers.syntax.positions import Located, NodePlace


class Machine(State):
    def __init__(self, world: World, module: Module, phase: Phase = Phase.CALL) -> None:
        super().__init__()
        self.world = world
        self.phase = phase
        self.frame: Frame = self.new_frame(module)
        self.stack: list[Frame] = []
        self.call_limit = budget.SIDE_STEPS  # Past it, summaries stand in for calls.
        self.reach = 0  # Through how many more functions an argument is traced to its callers.
        self.traces_parameters = False  # Those of the entry too, and not only of constructors.
        self.thorough = phase is Phase.IMPORT  # No call is put off.
        self.postponed: dict[str, Callable[[], bool]] = {}  # By tag: would it tell anything?
        self.wanted: set[str] = set()  # The tags that have been seen to reach a request.
        self.too_long: set[Function] = set()  # To try in passing.
        self.entered: set[Function] = set()
        self.summarised: set[Function] = set()  # Senders that were called, and not entered.
        self.constructing: list[tuple[Class, str]] = []  # Attributes of objects out of sight.
        self.probing = False  # One method is being studied apart from the others.
        self.testing = False  # The expression only decides a branch.
        self.handling_error = False
        self.loops: list[int] = []  # When each enclosing loop that sends requests began.
        self.iterating: list[Place] = []  # What each enclosing loop runs over.
        self.rounds = 1  # At least so many, of an enclosing loop that only counts.
        self.imported_until = 0  # What was born before this was born while the module loaded.
        self.backdated: int | None = None  # When the object that is being worked out was made.
        self.once: dict[Hashable, Value] = {}  # What is worked out once, whatever the branch.
        self.rebound = self.new_scope()  # Globals that a function has assigned to.
        self.annotations: dict[int, tuple[ast.expr, Module]] = {}
        self.bounds: dict[int, Value] = {}  # For a test of a history's size, the size tested for.
        self.counted: dict[int, Run] = {}  # By the key of its length, a history.
        self.sizes: dict[int, Size] = {}  # By the key of a sum or a product.
        self.recorder: Recorder = Recorder(self)

    @classmethod
    def for_entry(cls, world: World, module: Module) -> Machine:
        m = cls(world, module)
        m.step_limit, m.call_limit = budget.MAX_STEPS, budget.ENTRY_STEPS
        m.reach = budget.MAX_CALLER_DEPTH
        return m

    def __enter__(self) -> Machine:
        return self

    def __exit__(self, *_: object) -> None:
        """It is on many cycles. This frees what it holds without the garbage collector."""
        vars(self).clear()

    def spawn(self, module: Module, phase: Phase) -> Machine:
        return Machine(self.world, module, phase)

    def new_frame(self, module: Module, function: Function | None = None) -> Frame:
        variables = self.new_scope()
        variables[EXIT] = GOING
        self.world.note(module.path)
        frame = Frame(module, variables, function)
        frame.first_assumption = len(self.assumptions)
        return frame

    @contextmanager
    def inside(self, frame: Frame, phase: Phase | None = None) -> Iterator[None]:
        outer = self.frame, self.phase
        self.stack.append(frame)
        self.frame, self.phase = frame, phase or self.phase
        try:
            yield
        finally:
            self.frame, self.phase = outer
            self.stack.pop()

    def place(self, node: Located) -> Place:
        return NodePlace(self.frame.module.source, node)

    @property
    def scope(self) -> Symbol:
        """The function whose facts cover the code that is being followed."""
        frame = self.frame
        while frame.function is None and frame.outer:
            frame = frame.outer
        return (frame.function or frame.module.top).scope

    def cut(self, place: Place, reason: str) -> None:
        self.world.note(Cut(place.span(), reason))

    def thread_at(self, place: Place) -> str:
        """Names a conversation that begins here, on this way through the code."""
        way = [*(frame.called_at for frame in self.stack if frame.called_at), place]
        return repr([each.span().key for each in way])

    def evaluate(self, node: ast.expr) -> Value:
        self.steps += 1  # As `spend`, which is too slow a call for here.
        if self.steps > self.step_limit:
            raise OutOfStepsError
        handler = expressions.HANDLERS.get(type(node))
        return handler(self, node) if handler else opaque(self, self.place(node))

    # The modules that hold these need each other, and meet here.
    execute = statements.execute
    assign = statements.assign
    lookup = scopes.lookup
    attribute = attributes.attribute
    invoke = calls.invoke
    call_method = calls.call_method
