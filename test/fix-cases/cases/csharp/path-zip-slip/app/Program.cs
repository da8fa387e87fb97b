using System.IO.Compression;

var app = WebApplication.Create(args);

app.MapPost("/unpack", (Archive posted) =>
{
    using var archive = new ZipArchive(new MemoryStream(Convert.FromBase64String(posted.Data)));
    foreach (var entry in archive.Entries)
    {
        var target = Path.Combine("unpacked", entry.FullName);
        Directory.CreateDirectory(Path.GetDirectoryName(target)!);
        entry.ExtractToFile(target, overwrite: true);
    }
    return archive.Entries.Count;
});

app.Run();

record Archive(string Data);
