#include "pipeline.h"

#include "error.h"
#include "ring.frag.h"
#include "ring.vert.h"
#include "show.frag.h"
#include "show.vert.h"

static bool create_pass(VkDevice device, VkRenderPass *pass)
{
    const VkAttachmentDescription picture = {
        .format = PICTURE_FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &picture,
        .subpassCount = 1,
        .pSubpasses =
            &(VkSubpassDescription){.colorAttachmentCount = 1,
                                    .pColorAttachments =
                                        &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}},
    };
    TRY_CREATE(vkCreateRenderPass, device, &info, pass);
    return true;
}

static bool create_layout(VkDevice device, struct pipeline *pipeline)
{
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    TRY_CREATE(vkCreateSampler, device, &sampler, &pipeline->sampler);
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
         &pipeline->sampler},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT, NULL},
    };
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT_OF(bindings),
        .pBindings = bindings,
    };
    TRY_CREATE(vkCreateDescriptorSetLayout, device, &set, &pipeline->set_layout);
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &pipeline->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){BOTH_STAGES, 0, sizeof(struct push_constants)},
    };
    TRY_CREATE(vkCreatePipelineLayout, device, &layout, &pipeline->layout);
    return true;
}

static bool create_stage(VkDevice device, VkShaderStageFlagBits kind, const uint32_t *code,
                         size_t bytes, VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           bytes, code};
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = kind;
    stage->pName = "main";
    TRY_CREATE(vkCreateShaderModule, device, &info, &stage->module);
    return true;
}

static bool link_stages(VkDevice device, const struct pipeline *pipeline,
                        const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *linked)
{
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = 2,
                .pDynamicStates =
                    (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}},
        .layout = pipeline->layout,
        .renderPass = pipeline->pass,
    };
    TRY_VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, linked));
    return true;
}

bool pipeline_create(const ph_interop *interop, struct pipeline *pipeline)
{
    const VkShaderStageFlagBits vertex = VK_SHADER_STAGE_VERTEX_BIT;
    const VkShaderStageFlagBits fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDevice device = interop->vk.device;
    VkPipelineShaderStageCreateInfo stages[4] = {0};
    const bool made = create_pass(device, &pipeline->pass) && create_layout(device, pipeline) &&
                      create_stage(device, vertex, show_vert, sizeof(show_vert), &stages[0]) &&
                      create_stage(device, fragment, show_frag, sizeof(show_frag), &stages[1]) &&
                      create_stage(device, vertex, ring_vert, sizeof(ring_vert), &stages[2]) &&
                      create_stage(device, fragment, ring_frag, sizeof(ring_frag), &stages[3]) &&
                      link_stages(device, pipeline, stages, &pipeline->show) &&
                      link_stages(device, pipeline, stages + 2, &pipeline->rings);
    for (uint32_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(device, stages[i].module, NULL);
    return made;
}

void pipeline_destroy(const ph_interop *interop, struct pipeline *pipeline)
{
    VkDevice device = interop->vk.device;
    vkDestroyPipeline(device, pipeline->show, NULL);
    vkDestroyPipeline(device, pipeline->rings, NULL);
    vkDestroyPipelineLayout(device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
    vkDestroySampler(device, pipeline->sampler, NULL);
    vkDestroyRenderPass(device, pipeline->pass, NULL);
}
