"""Writes the package's .vl document: entry_document.py VL.Pinhole.xml VL.Pinhole.vl

vvvv shows a plain class as loose operations on an instance. So the document defines a process
node for each class: it makes the instance, calls its Update in every frame, and disposes of it.
The signatures come from the compiler's documentation file.
"""

import hashlib
import re
import string
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

ASSEMBLY = "VL.Pinhole.dll"
VERSION = "2024.6.0"  # of the language, in gamma 6, the first on .NET 8
LETTERS = string.ascii_letters + string.digits


def identity(path: str) -> str:
    """vvvv's spelling of a GUID: two halves of 11 digits in base 62. A part keeps its own from
    release to release."""
    digest = hashlib.sha256(path.encode()).digest()
    return "".join(LETTERS[byte % 62] if index % 11 else "LMNOP"[byte % 5]
                   for index, byte in enumerate(digest[:22]))  # fmt: skip


def add(parent: Element, tag: str, key: str = "", **attributes: str) -> Element:
    """`key` tells it from its siblings where its name does not."""
    path = f"{parent.get('Id')}/{tag}/{key or attributes.get('Name', '')}"
    return SubElement(parent, tag, Id=identity(path), attrib=attributes)


def link(patch: Element, source: Element, sink: Element, **attributes: str) -> None:
    ends = f"{source.get('Id')},{sink.get('Id')}"
    add(patch, "Link", ends, Ids=ends, **attributes)


def add_process(parent: Element, name: str, **attributes: str) -> tuple[Element, Element]:
    """Gives its patch and its canvas."""
    node = add(parent, "Node", Name=name, Bounds=f"100,{100 + 40 * len(parent)}", **attributes)
    reference = SubElement(node, "p:NodeReference")
    SubElement(reference, "Choice", Kind="ContainerDefinition", Name="Process")
    SubElement(reference, "CategoryReference", Kind="Category", Name="Primitive")
    patch = add(node, "Patch")
    add(patch, "ProcessDefinition")
    return patch, add(patch, "Canvas", CanvasType="Group")


def add_operation(patch: Element, name: str, **attributes: str) -> Element:
    operation = add(patch, "Patch", Name=name, **attributes)
    add(patch[0], "Fragment", name, Patch=operation.attrib["Id"], Enabled="true")
    return operation


def add_call(canvas: Element, class_: str, method: str, bounds: str) -> Element:
    node = add(canvas, "Node", method, Bounds=bounds)
    reference = SubElement(
        node, "p:NodeReference", LastCategoryFullName=class_, LastDependency=ASSEMBLY
    )
    owner = class_.rpartition(".")[2]
    SubElement(reference, "Choice", Kind="NodeFlag", Name="Node", Fixed="true")
    SubElement(reference, "CategoryReference", Kind="AssemblyCategory", Name=owner,
               NeedsToBeDirectParent="true")  # fmt: skip
    SubElement(reference, "Choice", Kind="OperationCallFlag", Name=method)
    return node


def pin_name(parameter: str) -> str:
    """As vvvv derives it: "maxCount" is "Max Count"."""
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", parameter[0].upper() + parameter[1:])


def add_node(parent: Element, class_: str, summary: str, update: Element) -> None:
    generic = {"IsGeneric": "true"} if "`" in class_ else {}
    patch, canvas = add_process(parent, class_.rpartition(".")[2].split("`")[0], Summary=summary)
    patch.attrib |= generic
    slot = add(patch, "Slot", Name="Node")
    instance = add(canvas, "Pad", SlotId=slot.attrib["Id"], Bounds="102,160")

    create = add_call(canvas, class_, "Create", "100,100,80,26")
    link(patch, add(create, "Pin", Name="Output", Kind="StateOutputPin"), instance)
    add_operation(patch, "Create", ParticipatingElements=create.attrib["Id"])

    call = add_call(canvas, class_, "Update", "100,300,600,26")
    names = [pin_name(parameter.attrib["name"]) for parameter in update.findall("param")]
    # The instance's pins give way to parameters of the same name.
    this_in, this_out = (name + " (this)" * (name in names) for name in ("Input", "Output"))
    link(patch, instance, add(call, "Pin", Name=this_in, Kind="StateInputPin"))
    add(call, "Pin", Name=this_out, Kind="StateOutputPin")
    operation = add_operation(patch, "Update", ParticipatingElements=call.attrib["Id"])
    types = re.split(r",(?![^{]*})", update.attrib["name"].partition("(")[2].rstrip(")"))
    for index, (type_, parameter) in enumerate(zip(types, update.findall("param"), strict=True)):
        is_output = type_.endswith("@")
        name = names[index]
        kind = "OutputPin" if is_output else "InputPin"
        inner = add(call, "Pin", Name=name, Kind=kind)
        outer = add(operation, "Pin", Name=name, Kind=kind, Summary=parameter.text or "")
        if type_ == "VL.Pinhole.GpuValue":
            outer.set("Visibility", "Optional")
        place = f"{160 + 90 * index},{400 if is_output else 240}"
        point = add(canvas, "ControlPoint", name, Bounds=place)
        link(patch, *((inner, point) if is_output else (point, inner)))
        link(patch, *((point, outer) if is_output else (outer, point)), IsHidden="true")

    dispose = add_call(canvas, "VL.Pinhole.Node", "Dispose", "0,300,80,26")
    link(patch, instance, add(dispose, "Pin", Name="Input", Kind="StateInputPin"))
    add_operation(patch, "Dispose", ParticipatingElements=dispose.attrib["Id"])


def main(documentation: Path, output: Path) -> None:
    members = {
        item.attrib["name"]: item for item in ElementTree.parse(documentation).iter("member")
    }
    document = Element("Document", {"xmlns:p": "property"}, Id=identity("VL.Pinhole"),
                       LanguageVersion=VERSION, Version="0.128")  # fmt: skip
    add(document, "NugetDependency", Location="VL.CoreLib", Version=VERSION)
    patch = add(document, "Patch")
    top = add(patch, "Canvas", DefaultCategory="Pinhole", CanvasType="FullCategory")
    categories = {"": top}
    for name, member in members.items():
        if not (found := re.match(r"M:([^(]+)\.Update\(", name)):
            continue
        class_ = members[f"T:{found[1]}"]
        category = class_.findtext("category", "")
        if category not in categories:
            place = f"400,{100 + 40 * len(categories)}"
            categories[category] = add(top, "Canvas", Name=category, Position=place)
        add_node(categories[category], found[1], class_.findtext("summary", ""), member)
    application, _ = add_process(patch, "Application")
    for name in ("Create", "Update"):
        add_operation(application, name)
    add(document, "PlatformDependency", Location=f"./lib/net8.0/{ASSEMBLY}", IsForward="true")

    ElementTree.indent(document)
    text = ElementTree.tostring(document, "unicode")
    # vvvv's own documents start with a byte order mark.
    output.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n', "utf-8-sig")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
