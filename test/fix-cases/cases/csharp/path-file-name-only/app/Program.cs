var app = WebApplication.Create(args);

app.MapGet("/docs", (string name) => File.ReadAllText(Path.Combine("data/docs", Path.GetFileName(name))));

app.Run();
