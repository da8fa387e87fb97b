var app = WebApplication.Create(args);

app.Run(async context =>
{
    context.Response.ContentType = "text/html; charset=utf-8";
    await context.Response.WriteAsync($"""
        <h1>Nothing here</h1>
        <p>No results for {context.Request.Query["q"]}.</p>
        """);
});

app.Run();
