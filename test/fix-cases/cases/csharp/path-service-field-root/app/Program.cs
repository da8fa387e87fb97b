var builder = WebApplication.CreateBuilder(args);
builder.Services.AddSingleton(new Documents("data"));
var app = builder.Build();
app.MapGet("/docs", async (string name, Documents documents) => await documents.ReadAsync(name));
app.Run();
