var app = WebApplication.Create(args);

app.MapGet("/card", (string name) =>
{
    var heading = Bold(name.Trim());
    return Results.Content("<div>" + heading + "</div>", "text/html");
});

app.Run();

static string Bold(string text) => "<b>" + text + "</b>";
