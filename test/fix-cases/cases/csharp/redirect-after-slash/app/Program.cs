var app = WebApplication.Create(args);

app.MapGet("/go", (HttpContext context, string page) => context.Response.Redirect("/" + page));

app.Run();
