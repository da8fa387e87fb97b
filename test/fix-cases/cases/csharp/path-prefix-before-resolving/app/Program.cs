using Path = Hiking.Path;

var app = WebApplication.Create(args);

app.MapGet("/trail", (string name) =>
{
    var file = "data/docs/" + name;
    return file.StartsWith("data/docs/") ? new Path(File.ReadAllText(file)).Name : "";
});

app.Run();
