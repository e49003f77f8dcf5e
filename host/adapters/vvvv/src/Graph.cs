using static VL.Pinhole.Native;

namespace VL.Pinhole;

/// <summary>A graph file, or any node by its type's name. It fuses with the nodes around it.</summary>
public sealed class Graph : Operation
{
    private readonly GraphOutputs byName;
    private string? openedPath;
    private string? mainInput;
    private GpuImage? mainOutput;

    /// <summary>Makes one that has no file yet.</summary>
    public Graph() => byName = new GraphOutputs(this);

    /// <summary>Call it in every frame.</summary>
    /// <param name="output">The graph's image named "output", or else its first.</param>
    /// <param name="outputs">All its outputs, by name.</param>
    /// <param name="error">What is wrong with the file or a pin. The last good file runs on.</param>
    /// <param name="input">For the graph's first image input.</param>
    /// <param name="path">A graph file, or the name of a node type.</param>
    /// <param name="pins">Other inputs by name: numbers, vectors, text, or the outputs of nodes.</param>
    /// <param name="reload">Reads the file again. The nodes linked to it start afresh.</param>
    /// <param name="apply">False passes the input through.</param>
    public void Update(
        out GpuImage? output, out GraphOutputs outputs, out string error, GpuImage? input = null,
        string path = "", IReadOnlyDictionary<string, object>? pins = null, bool reload = false,
        bool apply = true)
    {
        lock (Lock)
        {
            if (!IsDisposed && !string.IsNullOrEmpty(path) && (path != openedPath || reload))
                Load(path, reload);
            int known = 0;
            foreach (Setting pin in Inputs)
            {
                object? value = null;
                known += pins?.TryGetValue(pin.Name, out value) ?? false ? 1 : 0;
                if (pin.IsValue)
                    Set(pin.Name, value is GpuValue ? null : value, value as GpuValue);
                else
                    Link(pin.Name, value as GpuData ?? (pin.Name == mainInput ? input : null));
            }
            output = apply ? mainOutput : input;
            outputs = byName;
            error = Report(Error == "" && known < pins?.Count ? UnknownPin(pins.Keys) : Error);
        }
    }

    private void Load(string path, bool reload)
    {
        openedPath = path;
        // Explorer's "Copy as path" adds the quotes.
        string typed = path.Trim().Trim('"');
        bool isType = typed.All(c => char.IsAsciiLetterOrDigit(c) || c == '_');
        if (!Open(isType ? typed : Path.Combine(Environment.CurrentDirectory, typed), nameof(Graph)))
            return;
        if (reload)
            Network?.Dissolve();
        mainInput = Alone!.MainImage(PinSet.Inputs);
        byName.Reset(Alone.Pins(PinSet.Outputs).Select(pin => Text(pin.Name)));
        mainOutput = byName.Image(Alone.MainImage(PinSet.Outputs));
    }

    private string UnknownPin(IEnumerable<string> names)
    {
        try
        {
            foreach (string name in names.Except(Inputs.Select(pin => pin.Name)))
            {
                Alone?.Pin(PinSet.Inputs, name);
                return $"{openedPath}: \"{name}\" is not an input of the graph";
            }
            return "";
        }
        catch (PinholeException withHint)
        {
            return withHint.Message;
        }
    }
}

/// <summary>The outputs of a <see cref="Graph"/>. A name that it lacks gives null.</summary>
public sealed class GraphOutputs
{
    private readonly Graph graph;

    internal GraphOutputs(Graph graph) => this.graph = graph;

    /// <summary>Their names.</summary>
    public IReadOnlyList<string> Names { get; private set; } = [];

    internal void Reset(IEnumerable<string> names) => Names = [.. names];

    /// <summary>An image.</summary>
    public GpuImage? Image(string name) => Names.Contains(name) ? new(graph, name) : null;

    /// <summary>A matrix.</summary>
    public GpuMatrix? Matrix(string name) => Names.Contains(name) ? new(graph, name) : null;

    /// <summary>A list.</summary>
    public GpuList<T>? List<T>(string name) where T : unmanaged =>
        Names.Contains(name) ? new(graph, name) : null;

    /// <summary>A value.</summary>
    public GpuValue<T>? Value<T>(string name) where T : struct =>
        Names.Contains(name) ? new(graph, name) : null;
}
