var builder = WebApplication.CreateBuilder(args);
builder.Services.AddControllers();
builder.Services.AddScoped<Shop.IPeople, Shop.People>();
var app = builder.Build();
app.MapControllers();
app.Run();
