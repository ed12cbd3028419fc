"""The networks. They use only layers that OpenCV 4.10 runs."""

import copy

import onnx
import torch
from torch import nn

from .. import inputs


def _layer(before, after, stride=1, dilation=1, kernel=3):
    padding = dilation * ((kernel - 1) // 2)
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, padding, dilation, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)
    )


class FinderNet(nn.Module):
    """Where dice may be, and how large. Each output cell holds a 2×2 block of each map."""

    def __init__(self):
        super().__init__()
        self.near = nn.Sequential(_layer(1, 16, 2, kernel=4), _layer(16, 32, 2), _layer(32, 48, 2), _layer(48, 48))
        self.far = nn.Sequential(_layer(48, 48, dilation=2), _layer(48, 48))
        self.maps = nn.Conv2d(48, 4 * 5, 1)
        nn.init.constant_(self.maps.bias[:4], -4)

    def forward(self, picture):
        near = self.near(picture)
        return self.maps(near + self.far(near))


class ExaminerNet(nn.Module):
    """What the die in the middle of a crop shows, said twice: as a verdict, and as a map of that face's pips."""

    def __init__(self):
        super().__init__()
        self.fine = nn.Sequential(_layer(1, 16, 2, kernel=4), _layer(16, 32, 2), _layer(32, 32))
        self.middle = nn.Sequential(_layer(32, 64, 2), _layer(64, 64))
        self.coarse = nn.Sequential(_layer(64, 96, 2), _layer(96, 96))
        self.summary = nn.Sequential(nn.Flatten(), nn.Linear(96 * 16, 128, bias=False), nn.BatchNorm1d(128))
        self.place = nn.Linear(3, 128)
        self.verdict = nn.Sequential(nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, inputs.EXAMINER_OUTPUTS))
        self.from_coarse = nn.Sequential(nn.Conv2d(96, 64, 1), nn.Upsample(scale_factor=2))
        self.from_middle = nn.Sequential(_layer(64, 32), nn.Upsample(scale_factor=2))
        self.pips = nn.Sequential(_layer(32, 32, kernel=1), nn.Conv2d(32, 4, 3, padding=1))
        nn.init.constant_(self.pips[1].bias, -4)

    def forward(self, crop, place):
        fine = self.fine(crop)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        pips = self.pips(fine + self.from_middle(middle + self.from_coarse(coarse)))
        return self.verdict(self.summary(coarse) + self.place(place)), pips


class StackSpotterNet(nn.Module):
    def __init__(self):
        super().__init__()
        layers = [_layer(1, 16, 2, kernel=4), _layer(16, 16, 2), _layer(16, 32), _layer(32, 32, 2), _layer(32, 32)]
        self.summary = nn.Sequential(*layers, nn.MaxPool2d(4), nn.Flatten(), nn.Linear(32 * 4, 32))
        self.place = nn.Linear(3, 32)
        self.verdict = nn.Sequential(nn.ReLU(), nn.Linear(32, 1))

    def forward(self, crop, place):
        return self.verdict(self.summary(crop) + self.place(place))


def load(model, path):
    """Give the model the weights of an exported one, in which each convolution has absorbed its normalisation."""
    graph = onnx.load(path).graph
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type not in ("Conv", "Gemm", "MatMul", "BatchNormalization"):
            continue
        # A node is named after the modules that lead to it: "/fine/fine.0/fine.0.0/Conv".
        name = node.name.split("/")[-2]
        layer, values = model.get_submodule(name), [weights[given] for given in node.input[1:]]
        layer.weight = nn.Parameter(values[0].T.contiguous() if node.op_type == "MatMul" else values[0])
        if node.op_type == "Conv" and layer.bias is None:
            model.get_submodule(name.rpartition(".")[0])[1] = nn.Identity()
        if values[1:]:
            layer.bias = nn.Parameter(values[1])
        if values[2:]:
            layer.running_mean, layer.running_var = values[2:]
    return model


def export(model, path):
    model = copy.deepcopy(model).eval().to(memory_format=torch.contiguous_format)
    example = {"crop": torch.zeros(1, 1, inputs.CROP, inputs.CROP), "place": torch.zeros(1, 3)}
    outputs = ["verdict", "pips"] if isinstance(model, ExaminerNet) else ["verdict"]
    if isinstance(model, FinderNet):
        example, outputs = {"picture": torch.zeros(1, 1, 128, 128)}, ["maps"]
    torch.onnx.export(
        model,
        tuple(example.values()),
        path,
        input_names=list(example),
        output_names=outputs,
        opset_version=13,
        dynamo=False,
    )
