"""The parameters and memory of a convolutional layer, against a dense layer of the same size."""

from typing import Literal

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Frame, Line, Plot, Rule, Worked, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.images import output_size


class SharingKnobs(Knobs):
    size: int = slider(28, 7, 256, "The side of the image")
    kernel: Literal[1, 3, 5, 7] = choice(3, "The side of a kernel")
    channels: int = slider(1, 1, 64, "Channels of the input")
    filters: int = slider(1, 1, 64, "Filters in the layer")
    bias: bool = choice(True, "Count the biases too")


def conv_parameters(kernel: int, channels: int, filters: int, bias: bool = True) -> int:
    return filters * (kernel * kernel * channels + bias)  # the image's size plays no part


def dense_parameters(inputs: int, outputs: int, bias: bool = True) -> int:
    return outputs * (inputs + bias)


def memory(parameters: int) -> str:
    """At four bytes a parameter."""
    size = 4 * parameters
    power = (len(str(size)) - 1) // 3
    return f"{number(size / 1000**power)} {['B', 'kB', 'MB', 'GB', 'TB'][power]}"


def run(knobs: SharingKnobs) -> Frame:
    def ends(size: int) -> tuple[int, int]:
        return size**2 * knobs.channels, output_size(size, knobs.kernel) ** 2 * knobs.filters

    k, (inputs, outputs) = knobs.kernel, ends(knobs.size)
    conv = conv_parameters(k, knobs.channels, knobs.filters, knobs.bias)
    dense = dense_parameters(inputs, outputs, knobs.bias)
    doubled = dense_parameters(*ends(2 * knobs.size), knobs.bias)
    sizes = range(7, max(64, knobs.size) + 1)
    curves: list[Line | Rule] = [
        Rule(x=knobs.size),
        Line("dense", sizes, [dense_parameters(*ends(n), knobs.bias) for n in sizes], "orange"),
        Line("convolution", sizes, [conv] * len(sizes), "blue"),
    ]
    bias, side = " + 1" * knobs.bias, output_size(knobs.size, k)
    lines = [
        f"in  {knobs.size}×{knobs.size}×{knobs.channels} = {inputs:,}",
        f"out {side}×{side}×{knobs.filters} = {outputs:,}",
        "",
        f"Convolution: {knobs.filters} × ({k}×{k}×{knobs.channels}{bias})",
        f"= {conv:,}, or {memory(conv)}",
        "",
        f"Dense: {outputs:,} × ({inputs:,}{bias})",
        f"= {dense:,}, or {memory(dense)}",
    ]
    claims = {
        "fewer": Claim(
            f"Convolution has fewer parameters: {conv:,} against {dense:,}", conv < dense
        ),
        "memory": Claim(
            f"Its weights take under 1% of the memory: {memory(conv)} against {memory(dense)}",
            100 * conv < dense,
        ),
        "small": Claim(
            f"The kernel covers under a tenth of the image: {k * k} of {knobs.size**2:,} pixels",
            10 * k * k < knobs.size**2,
        ),
        "gap-grows": Claim(
            f"At twice the side dense needs {number(doubled / dense)} times as many; "
            f"convolution still {conv:,}",
            doubled > 4 * dense,
        ),
    }
    plot = Plot("As the image grows", curves, "image side", "parameters", log_y=True)
    return Frame(
        [[Worked("Parameters", lines, highlight=4), plot]], claims, {"conv": conv, "dense": dense}
    )


DEMO = Demo(
    title="Weight sharing",
    summary="Parameters and memory of a convolutional layer, against a dense one of the same size.",
    keywords="count complexity fully connected filters coefficients reuse",
    knobs=SharingKnobs,
    run=run,
    code=[conv_parameters, dense_parameters],
    lessons={
        "count": Lesson("Compare the two totals.", ["fewer"]),
        "memory": Lesson("Each parameter takes four bytes.", ["memory"]),
        "small": Lesson("The kernel's size does not follow the image's.", ["small"]),
        "growth": Lesson("Change size: only the dense count moves.", ["gap-grows"]),
    },
)
