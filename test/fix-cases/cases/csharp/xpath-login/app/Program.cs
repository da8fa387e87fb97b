using System.Xml;

var app = WebApplication.Create(args);

var users = new XmlDocument();
users.Load("users.xml");

app.MapGet("/role", (string name, string code) =>
    users.SelectSingleNode("//user[@name='" + name + "' and @code='" + code + "']/@role")?.Value ?? "none");

app.Run();
