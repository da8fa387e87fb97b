public sealed class Documents
{
    private readonly string _root;

    public Documents(string root)
    {
        _root = root;
    }

    public async Task<string> ReadAsync(string name)
    {
        using var reader = new StreamReader(Path.Combine(_root, "docs", name));
        return await reader.ReadToEndAsync();
    }
}
