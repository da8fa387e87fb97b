namespace Hiking;

public record Path(string Name);
