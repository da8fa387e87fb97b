var app = WebApplication.Create(args);

app.MapGet("/", () => Results.Content("<a href='/out?url=https://partner.example/offers'>Offers</a>", "text/html"));
app.MapGet("/out", (string url) => Results.Redirect(url));

app.Run();
